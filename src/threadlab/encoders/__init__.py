"""From text to vectors: pretrained networks, their precisions and caches, and word vectors."""
