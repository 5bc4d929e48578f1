"""What depends on what: references between ids, cycles, and the reach of an incident."""
