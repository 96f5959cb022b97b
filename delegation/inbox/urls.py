# SKELETON: its owner replaces this file.
app_name = "inbox"
urlpatterns: list = []
