"""Types for time, money, resources, activities and placements."""
