# SKELETON: its owner replaces this file.
app_name = "considerations"
urlpatterns: list = []
