"""The context size for an engine that lets us choose it."""

# Billions of parameters from which a model gets so many tokens. An hour of talk is about 14,000, and a
# machine that holds a larger model has the memory for more.
SIZES = ((11, 32_768), (6.5, 16_384))


def default_context(parameters: float, smallest: int) -> int:
    """It depends on the model alone, because a request with another size makes Ollama load it again."""
    return next((tokens for billions, tokens in SIZES if parameters >= billions * 1e9), smallest)
