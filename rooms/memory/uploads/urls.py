# SKELETON: its owner replaces this file.
app_name = "uploads"
urlpatterns: list = []
