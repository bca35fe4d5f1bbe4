extends RefCounted
## One connection: a WebSocket for an address that starts with ws:// or wss://, and otherwise TCP to HOST:PORT.

const DEFAULT_PORT := 7777
const MESSAGE_BYTES_MAX := 32 << 20

var open := false
## It may have ended after the last bytes that [method read] gave.
var ended := false

var _tcp: StreamPeerTCP
var _web: WebSocketPeer


static func is_web(address: String) -> bool:
	return address.begins_with("ws://") or address.begins_with("wss://")


func _init(address: String) -> void:
	if is_web(address):
		_web = WebSocketPeer.new()
		_web.inbound_buffer_size = MESSAGE_BYTES_MAX
		ended = _web.connect_to_url(address) != OK
		return
	var parts := address.rsplit(":", true, 1) if not address.ends_with("]") else PackedStringArray([address])
	var host := parts[0].lstrip("[").rstrip("]")
	# A server listens on IPv4 unless it is told otherwise, and Godot tries only one address of a name.
	var ip := host if host.is_valid_ip_address() else IP.resolve_hostname(host, IP.TYPE_IPV4)
	_tcp = StreamPeerTCP.new()
	ended = _tcp.connect_to_host(ip if ip else host, parts[1].to_int() if parts.size() > 1 else DEFAULT_PORT) != OK


func read() -> Array[PackedByteArray]:
	var pieces: Array[PackedByteArray] = []
	if _web:
		_web.poll()
		open = _web.get_ready_state() == WebSocketPeer.STATE_OPEN
		ended = _web.get_ready_state() == WebSocketPeer.STATE_CLOSED
		while _web.get_available_packet_count() > 0:
			pieces.append(_web.get_packet())
		return pieces
	_tcp.poll()
	if not open and _tcp.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_tcp.set_no_delay(true)
	open = _tcp.get_status() == StreamPeerTCP.STATUS_CONNECTED
	ended = not open and _tcp.get_status() != StreamPeerTCP.STATUS_CONNECTING
	if open and _tcp.get_available_bytes() > 0:
		pieces.append(_tcp.get_partial_data(_tcp.get_available_bytes())[1])
	return pieces


## Returns how many bytes went. A failure is left for the next read to find.
func write(bytes: PackedByteArray) -> int:
	if not open or bytes.is_empty():
		return 0
	if _tcp:
		return _tcp.put_partial_data(bytes)[1] if _tcp.get_status() == StreamPeerTCP.STATUS_CONNECTED else 0
	return bytes.size() if _web.get_ready_state() == WebSocketPeer.STATE_OPEN and _web.send(bytes) == OK else 0
