"""The console: pages in the browser, over the same services as the API."""
