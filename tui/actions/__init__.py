"""What the keys do. Each row of the table in `keys` has a method `action_<name>` here."""
