# SKELETON: its owner replaces this file.
app_name = "preferences"
urlpatterns: list = []
