"""./dev lint."""
