dnl Warnings are always on; --enable-werror and --enable-sanitizers are for development and CI.
AC_DEFUN([SLIPWAY_COMPILER_FLAGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
  AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
  PROJECT_CFLAGS="-std=c11 -Wall -Wextra -Wformat=2 -Wshadow -Wstrict-prototypes"
  PROJECT_CFLAGS="$PROJECT_CFLAGS -Wmissing-prototypes -Wwrite-strings -Wvla -Wconversion"
  PROJECT_CFLAGS="$PROJECT_CFLAGS -Wno-missing-field-initializers -fstack-protector-strong"
  AS_IF([test "$enable_werror" = yes], [PROJECT_CFLAGS="$PROJECT_CFLAGS -Werror"])
  AS_IF([test "$enable_sanitizers" = yes], [
    PROJECT_CFLAGS="$PROJECT_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"
    PROJECT_CFLAGS="$PROJECT_CFLAGS -fno-omit-frame-pointer"])
  AC_SUBST([PROJECT_CFLAGS])
])
