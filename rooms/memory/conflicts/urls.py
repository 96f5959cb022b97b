# SKELETON: its owner replaces this file.
app_name = "conflicts"
urlpatterns: list = []
