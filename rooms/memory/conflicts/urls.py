# The Memory room shows the flags and takes the choices: see rooms.memory.room.
app_name = "conflicts"
urlpatterns: list = []
