"""What the tests share: a throwaway home, builders of history, and drivers for the app."""
