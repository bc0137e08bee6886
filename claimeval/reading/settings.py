"""Which pretrained models read the text, and how they run."""

from typing import Literal

from pydantic import NonNegativeInt

from claimeval.settings import Section


class TextSettings(Section):
    """Each model is a name on the Hugging Face hub, or a folder."""

    embedding_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    multilingual_embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    nli_model: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    second_nli_model: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    """For close calls in English, or the word none."""
    multilingual_nli_model: str = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
    reranking_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    model_runtime: Literal["auto", "onnx", "torch"] = "auto"
    model_threads: NonNegativeInt = 0
    """0 uses every core."""
