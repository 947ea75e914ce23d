// Arrays laid end to end on the host, to go to the device in one copy.
#pragma once

#include <cstdint>
#include <cstring>

// With no memory it only measures, so the code that fills a parcel also sizes it.
struct Parcel {
    char *host = nullptr;
    char *device = nullptr;
    size_t size = 0;

    // Room that the device alone uses.
    template <typename T>
    T *reserve(size_t count)
    {
        const size_t at = size;
        size += (count * sizeof(T) + 127) / 128 * 128;
        return device ? reinterpret_cast<T *>(device + at) : nullptr;
    }

    // Returns where the items will be on the device.
    template <typename T>
    T *add(const T *items, size_t count)
    {
        if (host && count > 0)
            memcpy(host + size, items, count * sizeof(T));
        return reserve<T>(count);
    }
};
