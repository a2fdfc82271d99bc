dnl SLIPWAY_PROBE(name, debian-packages, header, function)
dnl Tries $slipway_cflags and $slipway_libs. A library that is missing is only noted, so that one
dnl run of configure names them all.
AC_DEFUN([SLIPWAY_PROBE], [
  AC_MSG_CHECKING([for $1])
  dnl As system headers, so that our warnings and linters leave them alone.
  slipway_cflags=`echo " $slipway_cflags" | sed 's| -I/usr/include | |g; s| -I| -isystem |g'`
  slipway_saved_cppflags=$CPPFLAGS
  slipway_saved_libs=$LIBS
  CPPFLAGS="$CPPFLAGS $slipway_cflags"
  LIBS="$slipway_libs $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$3>]],
      [[void (*volatile probe)(void) = (void (*)(void))$4; return !probe;]])],
    [AC_MSG_RESULT([yes])
     LIBRARY_CFLAGS="$LIBRARY_CFLAGS $slipway_cflags"
     LIBRARY_LIBS="$LIBRARY_LIBS $slipway_libs"],
    [AC_MSG_RESULT([no])
     slipway_missing="$slipway_missing
  $1 (Debian: $2)"
     slipway_packages="$slipway_packages $2"])
  CPPFLAGS=$slipway_saved_cppflags
  LIBS=$slipway_saved_libs
])

dnl SLIPWAY_LIBRARY(name, debian-packages, pkg-config-module, header, usual-libs, function)
AC_DEFUN([SLIPWAY_LIBRARY], [
  AC_REQUIRE([SLIPWAY_PKG_CONFIG])
  slipway_cflags=`$PKG_CONFIG --cflags $3 2>/dev/null`
  slipway_libs=`$PKG_CONFIG --libs $3 2>/dev/null` || slipway_libs="$5"
  SLIPWAY_PROBE([$1], [$2], [$4], [$6])
])

AC_DEFUN([SLIPWAY_PKG_CONFIG], [
  m4_pattern_allow([^PKG_CONFIG$])
  AC_ARG_VAR([PKG_CONFIG], [path to pkg-config])
  AC_PATH_PROG([PKG_CONFIG], [pkg-config], [false])
])

AC_DEFUN([SLIPWAY_REPORT_MISSING], [
  AS_IF([test -n "$slipway_missing"], [AC_MSG_ERROR([these libraries are missing:$slipway_missing
On Debian: apt-get install pkg-config$slipway_packages])])
  AC_SUBST([LIBRARY_CFLAGS])
  AC_SUBST([LIBRARY_LIBS])
])

dnl Only "make check" needs cmocka.
AC_DEFUN([SLIPWAY_CMOCKA], [
  AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [slipway_cmocka=yes],
    [AC_MSG_WARN([cmocka is missing (Debian: libcmocka-dev), so "make check" has no tests to run])])
  AM_CONDITIONAL([HAVE_CMOCKA], [test "$slipway_cmocka" = yes])
])
