"""One open store on any platform: its routes, upkeep, activity and events."""
