# The browser in which the web page is tested.
need_packages chromium chromium-driver fonts-dejavu-core
