<?php
// The sandbox's WordPress calls nobody and sends no mail.
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This WordPress is offline.'));
add_filter('pre_wp_mail', '__return_false');
