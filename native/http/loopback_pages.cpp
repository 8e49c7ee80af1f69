#include "native/http/loopback_pages.h"

#include <array>

#include "native/http/page_reader.h"
#include "native/loop/pipe_stream.h"

namespace interlude::native {
namespace {

constexpr size_t most_connections = 64;
constexpr Duration longest_connection = std::chrono::seconds(30);

constexpr std::string_view page_headers =
    "Content-Type: text/html; charset=utf-8\r\n"
    "Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cache-Control: no-store\r\n"
    "Connection: close\r\n\r\n";

/// Under any other name, some site has pointed its own DNS at us to read our pages. The port may
/// differ from ours, since it can be forwarded.
bool is_addressed_to_loopback(const PageRequest& request) {
  const std::string host = ascii_lower(find_header(request.headers, "Host").value_or(""));
  const std::string name = host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
  return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

void send_page(Stream& stream, const PageResponse& page, bool with_body) {
  const std::string head = concat("HTTP/1.1 ", page.status, page.status == 200 ? " OK" : " ",
                                  "\r\nContent-Length: ", page.html.size(), "\r\n");
  stream.write(std::array<std::string_view, 3>{head, page_headers,
                                               with_body ? page.html : std::string_view()});
}

}  // namespace

struct LoopbackPages::Connection {
  Connection(Loop& loop, UvStream connection) : stream(loop, std::move(connection)) {}

  PipeStream stream;
  PageReader reader;
  std::weak_ptr<Responder> site;
  Handle deadline;
};

LoopbackPages::LoopbackPages(Loop& loop) : loop_(loop) {}
LoopbackPages::~LoopbackPages() = default;

Result<Pages::Site> LoopbackPages::serve(uint16_t port, Responder respond) {
  UvStream socket = new_tcp_stream(loop_);
  sockaddr_in address{};
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  int size = sizeof address;
  uv_ip4_addr("127.0.0.1", port, &address);
  int status = uv_tcp_bind(&socket.get()->tcp, generic, 0);
  if (status == 0) status = uv_tcp_getsockname(&socket.get()->tcp, generic, &size);
  const SafeText place = concat("127.0.0.1:", port);
  if (status != 0) return system_failure("listen on", place, status);

  Result<Handle> accepting =
      accept_connections(loop_, std::move(socket), place,
                         [this, site = std::make_shared<Responder>(std::move(respond))](
                             UvStream connection) { admit(std::move(connection), site); });
  if (!accepting) return accepting.error();
  return Site{ntohs(address.sin_port), std::move(*accepting)};
}

void LoopbackPages::admit(UvStream connection, const std::weak_ptr<Responder>& site) {
  // Browsers open connections ahead of need, and idle ones must not keep a real one out.
  if (connections_.size() == most_connections) connections_.erase(connections_.begin());
  const uint64_t number = next_number_++;
  Connection& client =
      *(connections_[number] = std::make_unique<Connection>(loop_, std::move(connection)));
  const auto close = [this, number] { connections_.erase(number); };
  client.site = site;
  client.deadline = loop_.after(longest_connection, close);
  client.stream.start(
      {[this, number](std::string_view bytes) { read(number, bytes); }, close, close});
}

void LoopbackPages::read(uint64_t number, std::string_view bytes) {
  Connection& client = *connections_.at(number);
  const auto parsed = client.reader.feed(bytes);
  if (parsed && !*parsed) return;

  client.stream.set_paused(true);
  if (!parsed || !is_addressed_to_loopback(**parsed)) {
    send_page(client.stream, {400, "Bad request."}, true);
  } else if (const auto respond = client.site.lock()) {
    const PageRequest& request = **parsed;
    send_page(client.stream, (*respond)(request), request.method != "HEAD");
  }
  if (client.stream.backlog() == 0) connections_.erase(number);
}

}  // namespace interlude::native
