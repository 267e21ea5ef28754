"""The bundled data. README.md has their credits and terms."""
