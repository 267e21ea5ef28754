"""Mappings on images as raw objects."""
