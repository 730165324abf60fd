/* Stands in for tchar.h, as it is in a build without UNICODE. */

#ifndef WINDOWS_STANDIN_TCHAR_H
#define WINDOWS_STANDIN_TCHAR_H

typedef char TCHAR, _TCHAR;

#define _T(text) text
#define _TEXT(text) text
#define TEXT(text) text

#define _tmain main
#define _tprintf printf
#define _tscanf scanf
#define _tcscmp strcmp
#define _tcscpy strcpy
#define _tcslen strlen
#define _ttoi atoi

#endif
