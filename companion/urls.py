# SKELETON: its owner replaces this file.
app_name = "companion"
urlpatterns: list = []
