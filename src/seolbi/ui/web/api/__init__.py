"""The routes under /api. Their JSON is a contract: keys are added, never renamed or dropped."""
