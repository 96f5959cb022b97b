# SKELETON: its owner replaces this file.
app_name = "rendering"
urlpatterns: list = []
