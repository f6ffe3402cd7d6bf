"""`seolbi watch`: collects alarms, and tells people of incidents and of each shift."""
