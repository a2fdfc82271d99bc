EXTRA_DIST += deploy/wordpress/slipway-seo.php
EXTRA_DIST += examples/agent.py
EXTRA_DIST += nginx/slipway.conf
EXTRA_DIST += deploy/systemd/slipway.service deploy/systemd/slipway.socket
EXTRA_DIST += deploy/systemd/slipway-tick.service deploy/systemd/slipway-tick.timer
