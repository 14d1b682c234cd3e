from jax._src.lru_cache import LRUCache


def test_an_entry_is_not_found_until_it_is_whole(tmp_path, monkeypatch):
    cache, midway = LRUCache(str(tmp_path), max_size=-1), []
    write = type(cache.path).write_bytes

    def write_in_two_steps(path, content):
        write(path, b"")
        midway.append(cache.get("key"))
        write(path, content)

    monkeypatch.setattr(type(cache.path), "write_bytes", write_in_two_steps)
    cache.put("key", b"code")
    assert (midway, cache.get("key")) == ([None], b"code")
