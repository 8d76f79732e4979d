"""OpenTelemetry, Langfuse and LangSmith."""
