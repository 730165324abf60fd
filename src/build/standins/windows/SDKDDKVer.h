/* Stands in for SDKDDKVer.h, which only selects a version of Windows. */
