const docs = document.getElementById("api-docs");
SwaggerUIBundle({ domNode: docs, url: docs.dataset.schema, docExpansion: "none", defaultModelsExpandDepth: -1, validatorUrl: null });
