"""Write what the search box needs. Its scripts are in `theme/assets/guide/`."""
