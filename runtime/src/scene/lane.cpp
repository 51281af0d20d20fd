#include "scene/lane.hpp"

#include <system_error>

namespace rubble::scene {

void Lane::Shared::work(std::unique_lock<std::mutex>& lock, uint64_t count) {
  if (std::exchange(running, true)) return;
  while (!jobs.empty() && finished < count) {
    Job job = std::move(jobs.front());
    jobs.pop_front();
    lock.unlock();
    Report report = physics->run(std::move(job));
    lock.lock();
    reports.push_back(std::move(report));
    ++finished;
    changed.notify_all();
  }
  running = false;
}

void Lane::Shared::serve() {
  for (std::unique_lock lock(mutex); !closing; work(lock))
    changed.wait(lock, [&] { return closing || !jobs.empty(); });
}

Result<std::unique_ptr<Lane>> Lane::create(const SceneOptions& scene, const WorldOptions& world) {
  std::unique_ptr<Lane> lane(new Lane(scene));
  lane->shared_->physics = std::make_unique<Physics>(world, scene.step);
  try {
    if (scene.threading == Threading::Thread)
      lane->thread_ = std::thread(&Shared::serve, lane->shared_.get());
  } catch (const std::system_error& error) {
    return Error{std::string("cannot start the physics thread: ") + error.what()};
  }
  return lane;
}

Lane::~Lane() {
  wait_for(sent_);
  {
    const std::lock_guard lock(shared_->mutex);
    shared_->closing = true;
  }
  shared_->changed.notify_all();
  if (thread_.joinable()) thread_.join();
  shared_->reports.clear();
  shared_->physics.reset();
}

void Lane::start(std::unique_lock<std::mutex> lock) {
  if (shared_->jobs.empty() || shared_->running) return;
  if (threading_ == Threading::Caller) return shared_->work(lock);
  const bool launching = threading_ == Threading::Tasks && !std::exchange(shared_->launched, true);
  lock.unlock();
  if (!launching) return shared_->changed.notify_all();
  launch_([shared = shared_] {
    std::unique_lock own(shared->mutex);
    shared->launched = false;
    shared->work(own);
  });
}

void Lane::send(Job job) {
  std::unique_lock lock(shared_->mutex);
  shared_->jobs.push_back(std::move(job));
  ++sent_;
  start(std::move(lock));
}

void Lane::wait_for(uint64_t count) {
  std::unique_lock lock(shared_->mutex);
  // A job system may have no thread to spare until the game's is free again.
  if (threading_ == Threading::Tasks) shared_->work(lock, count);
  shared_->changed.wait(lock, [&] { return shared_->finished >= count; });
  start(std::move(lock));
}

std::vector<Report> Lane::take(uint64_t count) {
  std::vector<Report> reports;
  const std::lock_guard lock(shared_->mutex);
  for (; taken_ < count && !shared_->reports.empty(); ++taken_, shared_->reports.pop_front())
    reports.push_back(std::move(shared_->reports.front()));
  return reports;
}

}  // namespace rubble::scene
