# SKELETON: its owner replaces this file.
app_name = "search"
urlpatterns: list = []
