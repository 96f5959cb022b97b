from django.apps import AppConfig


class GatewayConfig(AppConfig):
    name = "loomworks.inference.gateway"
    label = "gateway"
    verbose_name = "Model usage"
