"""The plant and its rules: records, codes, periods, urgency and cost. No input or output."""
