dnl MySQL Connector/C: MariaDB's or Oracle's, whichever its config program describes.
AC_DEFUN([SLIPWAY_MYSQL], [
  AC_ARG_VAR([MYSQL_CONFIG], [path to mariadb_config or mysql_config])
  AC_PATH_PROGS([MYSQL_CONFIG], [mariadb_config mysql_config], [false])
  slipway_cflags=`$MYSQL_CONFIG --include`
  slipway_libs=`$MYSQL_CONFIG --libs`
  SLIPWAY_PROBE([MySQL Connector/C], [libmariadb-dev], [mysql.h], [mysql_stmt_init])
])
