// Points Swagger UI at the test server's API, and at no other host.
window.onload = () => window.SwaggerUIBundle({ url: "/openapi.json", dom_id: "#swagger-ui", validatorUrl: null });
