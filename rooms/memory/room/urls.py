# SKELETON: its owner replaces this file.
app_name = "memory"
urlpatterns: list = []
