EXTRA_DIST += deploy/wordpress/slipway-seo.php
