# SKELETON: its owner replaces this file.
app_name = "manifestation"
urlpatterns: list = []
