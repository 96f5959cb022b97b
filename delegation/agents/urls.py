# SKELETON: its owner replaces this file.
app_name = "agents"
urlpatterns: list = []
