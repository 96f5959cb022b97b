# SKELETON: its owner replaces this file.
app_name = "gateway"
urlpatterns: list = []
