"""Forecasting derailment, after Yuan and Singh (2023)."""
