# SKELETON: its owner replaces this file.
app_name = "example"
urlpatterns: list = []
