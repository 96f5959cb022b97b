from django.apps import AppConfig


class GatewayConfig(AppConfig):
    name = "loomworks.gateway"
    label = "gateway"
    verbose_name = "Model usage"
