# SKELETON: its owner replaces this file.
app_name = "shaping"
urlpatterns: list = []
