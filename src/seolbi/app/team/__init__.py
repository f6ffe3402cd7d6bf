"""What several people share: conversations, work orders, accounts and a view of the floor."""
