# SKELETON: its owner replaces this file.
app_name = "archive"
urlpatterns: list = []
