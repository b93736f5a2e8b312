"""Windows for studying the methods: comparisons and sparsity statistics."""
